import { nodes, pin } from "./support.ts";

pin("lint of routes: a repeated id", nodes("id: a, instruction: x", "id: a, instruction: x"), [
  '3:10 error dup-id: Another step here is already named "a"',
]);

pin("lint of routes: an unknown start", "start: frist\n" + nodes("id: first, instruction: x"), [
  '1:8 error no-start: Cannot start at "frist": no step here has that id (first?)',
]);

pin(
  "lint of routes: an unknown start is not hidden by a slip in a step",
  "start: frist\n" + nodes("id: first, instruction: x, retris: 1"),
  [
    '1:8 error no-start: Cannot start at "frist": no step here has that id (first?)',
    '3:33 error unknown-key: Unknown key "retris" in an agent step (retries?)',
  ],
);

pin(
  "lint of routes: unknown targets",
  nodes("id: write, instruction: x, next: ned, on_fail: contine, on_exhausted: wirte"),
  [
    '2:39 error missing-route-target: "next" names "ned", which is not a step here (end?)',
    '2:53 error missing-route-target: "on_fail" names "contine", which is not a step here (continue?)',
    '2:76 error missing-route-target: "on_exhausted" names "wirte", which is not a step here (write?)',
  ],
);

pin(
  "lint of routes: a route out of a branch",
  nodes(
    "id: p, type: parallel, branches: [{id: x, steps: [{id: a, instruction: x, next: p}]}, {id: y, steps: [{id: b, instruction: x, outputs: [v]}]}]",
  ),
  ['2:86 error missing-route-target: "next" names "p", which is not a step here, and a route cannot leave its branch'],
);

pin("lint of routes: next beside routes", nodes("id: a, instruction: x, next: end, routes: [{to: end}]"), [
  '2:29 error route-and-next: A step has "next" or "routes", not both',
]);

pin(
  "lint of routes: no default route",
  nodes("id: a, instruction: x, routes: [{when: '${inputs.slug}', to: end}]"),
  ['2:38 error no-default-route: The last route must have no "when", for when no other matches'],
);

pin(
  "lint of routes: an early default route",
  nodes("id: a, instruction: x, routes: [{to: end}, {when: '${inputs.slug}', to: end}]"),
  ['2:38 error no-default-route: A route with no "when" must come last: those after it can never match'],
);

pin(
  "lint of routes: a gate's next goes with when",
  nodes(
    "id: a, type: gate, prompt: p, options: [{id: y, label: Y, to: end}], next: b",
    "id: b, type: gate, prompt: p, options: [{id: y, label: Y, to: end}], when: '${inputs.slug}'",
  ),
  [
    '2:75 error unknown-key: A gate without "when" has no "next": its options say where to go',
    '3:5 error missing-key: A gate with "when" needs "next", for when it is skipped',
  ],
);

pin("lint of routes: an unreachable step", nodes("id: a, instruction: x", "id: b, instruction: x"), [
  '3:10 warning unreachable-node: No route from "a" leads to "b"',
]);

pin(
  "lint of routes: a loop of agents",
  nodes("id: a, instruction: x, next: b", "id: b, instruction: x, next: a"),
  ["2:10 warning cycle-no-brake: Only agents decide when the loop a -> b -> a ends: add a gate or a script to it"],
);

pin(
  "lint of routes: a read that a later lap can bypass",
  nodes(
    "id: fix, type: script, run: [x], routes: [{when: '${steps.fix.outputs.big}', to: review}, {to: check}]",
    "id: review, instruction: x, outputs: [ok], next: check",
    "id: check, type: script, run: [x], routes: [{when: '${steps.review.outputs.ok}', to: end}, {when: '${steps.fix.outputs.done}', to: end}, {to: fix}]",
  ),
  ['4:58 warning stale-read: A later lap can reach "check" without passing "review", and would then read its old result'],
);

pin("lint of routes: needs outside a dag", nodes("id: a, instruction: x, needs: [a]"), [
  '2:29 error unknown-key: Only a step in a dag has "needs": elsewhere, order steps with "next"',
]);

pin(
  "lint of routes: a dag's cycle, with its path",
  "nodes:\n  - id: d\n    type: dag\n    steps:\n      - {id: a, instruction: x, needs: [c]}\n      - {id: b, instruction: x, needs: [a]}\n      - {id: c, instruction: x, needs: [b]}\n",
  ["5:33 error dag-cycle: Steps wait for each other: a -> b -> c -> a"],
);

pin(
  "lint of routes: a dag's needs and routes",
  "nodes:\n  - id: d\n    type: dag\n    steps:\n      - {id: lint, instruction: x, next: test}\n      - {id: test, instruction: x, needs: [lnit]}\n      - {id: ok, type: gate, prompt: p, options: [{id: y, label: Y, to: lint}]}\n",
  [
    '5:36 error route-in-dag: A step in a dag has no "next": order steps with "needs"',
    '6:44 error missing-route-target: "needs" names "lnit", which is not a step here (lint?)',
    '7:73 error route-in-dag: In a dag, an option leads to "end" (go on) or "abort"',
  ],
);

pin(
  "lint of routes: a dag's step reads one that it does not wait for",
  nodes(
    "id: d, type: dag, outputs: {s: '${steps.c.status}'}, steps: [{id: a, instruction: x, on_fail: spare}, " +
      "{id: spare, instruction: '${steps.a.reason}'}, {id: b, instruction: x, needs: a}, " +
      "{id: c, needs: b, instruction: '${steps.a.status}'}, " +
      "{id: m, type: map, over: [1], steps: [{id: i, instruction: '${steps.b.status}'}]}]",
  ),
  ['2:303 warning missing-need: "m" may start before "b" has finished: add "b" to its "needs"'],
);

pin(
  "lint of routes: a fallback that has already run is no cycle, but two that await each other are",
  nodes(
    "id: d, type: dag, steps: [{id: a, instruction: x}, {id: b, instruction: x, needs: a, on_fail: a}, " +
      "{id: x, instruction: x, on_fail: y}, {id: y, instruction: x, on_fail: x}]",
  ),
  ["2:109 error dag-cycle: Steps wait for each other: x -> y -> x"],
);
