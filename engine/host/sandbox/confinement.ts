/** Where a sandboxed step may go. Every path is absolute and free of links. */
export interface Confinement {
  root: string;
  /** What it may write: the project, or the worktree that it starts in. */
  workspace: string;
  cwd: string;
  /** The user's, which it must not see. */
  home?: string;
}
