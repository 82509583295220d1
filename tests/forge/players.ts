import { Lead, passingReview } from "../pack/lead.ts";

export const QUICK_POLLS = { forge: { poll_seconds: 0.01 } };

/** A run in which the change adds a line to notes.txt, and the person asks for a pull request. */
export function start(folder, workflow, inputs, parts = {}, slug = "job") {
  const implement = commits("feat: add a second note", { "notes.txt": "one\ntwo\n" }, folder);
  return new Lead(folder, slug, { implement, review: passingReview, accept: "pull_request", ...parts })
    .start(workflow, inputs);
}

export function commits(subject, files, folder) {
  return ({ commit, worktree }) => {
    commit(files);
    folder.git("-C", worktree, "commit", "-q", "--amend", "-m", subject);
    return {};
  };
}

/** Makes `origin` a bare repository in a folder, which `url` stands for. Gives the folder. */
export function addRemote(folder, url?: string) {
  const bare = folder.path(".git/remote.git");
  folder.git("init", "-q", "--bare", bare);
  folder.git("remote", "add", "origin", url ?? bare);
  if (url) folder.git("config", `url.${bare}.insteadOf`, url);
  folder.git("push", "-q", "-u", "origin", "main");
  return bare;
}
