// Run by forge_test.ts. gh and glab are real; the servers are mocks, and git pushes to a folder.
import { deepStrictEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { repository } from "../pack/change.ts";
import { serveMock } from "./mock_forges.ts";
import { addRemote, commits, start } from "./players.ts";

const FORGES = [
  { kind: "github", project: "dev/app", login: "gh auth login", limited: 403, reset: "x-ratelimit-reset" },
  {
    kind: "gitlab",
    project: "group/dev/app",
    login: "glab auth login",
    limited: 429,
    reset: "ratelimit-reset",
  },
];

for (const { kind, project, login, limited, reset } of FORGES) {
  Deno.test(`${kind}: an issue, a pull request, a failing job and a review, through every refusal`, async () => {
    using folder = repository("test -s notes.txt", {}, { forge: { kind, poll_seconds: 0.01 } });
    const remote = addRemote(folder, `https://localhost/${project}.git`);
    const pushed = (what = "") => folder.git("-C", remote, "rev-parse", `change/job${what}`);
    const ci = () => ({
      commit: pushed(),
      passes: folder.git("show", pushed(":notes.txt")).includes("three"),
    });
    await using mock = serveMock(kind, ci);
    const refuse = (status, headers = {}) =>
      mock.refusals.push(Response.json({ message: "No" }, { status, headers }));
    const lead = await start(folder, "quick-change", { change: "#1" }, {
      mend: (desk) => {
        const failures = folder.read(desk.input("ci_failures"));
        match(failures, /job 7[^]*^> Error: notes.txt lacks a third line$/m);
        doesNotMatch(failures, /job [56]/);
        return commits("Add the third line", { "notes.txt": "one\ntwo\nthree\n" }, folder)(desk);
      },
    });
    const retryAfter = async (step, complaint) => {
      const gate = await lead.lead(step);
      match(gate.prompt, complaint);
      await lead.decide(gate.step, "retry");
    };

    refuse(401);
    await retryAfter("download", new RegExp(`expired[^]*${login} --hostname localhost`));
    refuse(limited, { "x-ratelimit-remaining": "0", [reset]: `${Math.round(Date.now() / 1000) + 1770}` });
    await retryAfter("download", /rate limit is used up[^]*Retry in \d\d min/);
    refuse(limited, { "retry-after": "0" });
    await lead.lead("accept");
    const ticket = folder.read(".maestro/runs/job/requirement/ticket.md");
    match(ticket, /Two lines[^]*First[^]*Third/);
    doesNotMatch(ticket, /Private/);

    folder.git("-C", remote, "config", "receive.maxInputSize", "1");
    await retryAfter("/push", /push of change\/job to origin was refused/);
    equal(mock.created, 0);
    folder.git("-C", remote, "config", "--unset", "receive.maxInputSize");
    const { outputs } = await lead.lead();
    match(outputs.outcome, /^CI passed/);
    deepStrictEqual([mock.created, mock.title, lead.count("mend")], [1, "Add a note", 1]);
    match(mock.body, new RegExp(`Verified[^]*${pushed().slice(0, 10)} on base`));

    for (const slug of ["review", "again"]) {
      const parts = { address: ({ write }) => write("## 1\n\nIt is spelt so.\n/merge\n"), accept: "accept" };
      const review = await start(
        folder,
        "address-review",
        { pull_request: outputs.pull_request },
        parts,
        slug,
      );
      equal((await review.lead()).action, "done");
      const asked = folder.read(`.maestro/runs/${slug}/comments.md`).match(
        /notes.txt:2|A typo|Still there|ettled|added 1 commit/g,
      );
      deepStrictEqual(asked, slug === "review" ? ["notes.txt:2", "A typo", "Still there"] : null);
    }
    equal(mock.replies.length, 1);
    doesNotMatch(mock.replies[0], /^\/merge/m);
    deepStrictEqual(mock.faults, []);
  });
}
