/** Where an umbrella project keeps its repositories. Every call needs it to find the project, so it stands alone. */
export const REPOS_FOLDER = "codebase";
