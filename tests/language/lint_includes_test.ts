import { nodes, pin } from "./support.ts";

pin("lint of includes: a missing file", {
  "w.yaml": nodes("id: a, type: subworkflow, workflow: flows/chlid.yaml"),
  "flows/child.yaml": nodes("id: a, instruction: x"),
}, ['2:42 error subworkflow-missing-file: Cannot find workflow "flows/chlid.yaml" (flows/child.yaml?)']);

pin("lint of includes: a path from the wrong folder", {
  "flows/w.yaml": nodes("id: a, type: subworkflow, workflow: child.yaml"),
  "flows/child.yaml": nodes("id: a, instruction: x"),
}, ['2:42 error subworkflow-missing-file: Cannot find workflow "child.yaml" (flows/child.yaml?)']);

pin("lint of includes: a path out of the project", nodes("id: a, type: subworkflow, workflow: ../x.yaml"), [
  '2:42 error subworkflow-missing-file: Cannot use workflow "../x.yaml": give a path from the project\'s root that stays inside it',
]);

pin("lint of includes: a cycle", {
  "w.yaml": nodes("id: a, type: subworkflow, workflow: b.yaml"),
  "b.yaml": nodes("id: a, type: subworkflow, workflow: ./w.yaml"),
}, ["2:42 error subworkflow-cycle: Workflows include each other: w.yaml -> b.yaml -> w.yaml"]);

pin("lint of includes: five deep", {
  "w.yaml": nodes("id: a, type: subworkflow, workflow: 1.yaml"),
  "1.yaml": nodes("id: a, type: subworkflow, workflow: 2.yaml"),
  "2.yaml": nodes("id: a, type: subworkflow, workflow: 3.yaml"),
  "3.yaml": nodes("id: a, type: subworkflow, workflow: 4.yaml"),
  "4.yaml": nodes("id: a, type: subworkflow, workflow: 5.yaml"),
  "5.yaml": nodes("id: a, instruction: x"),
}, [
  "2:42 error subworkflow-too-deep: Workflows nest more than 4 deep: w.yaml -> 1.yaml -> 2.yaml -> 3.yaml -> 4.yaml -> 5.yaml",
]);

pin("lint of includes: a child's inputs and outputs", {
  "w.yaml": nodes(
    "id: a, type: subworkflow, workflow: c.yaml, inputs: {topci: x}, next: b",
    "id: b, instruction: '${steps.a.outputs.pgae}'",
  ),
  "c.yaml": "inputs: {topic: {required: true}, tone: {required: true}}\noutputs: {page: x}\n" +
    nodes("id: a, instruction: x"),
}, [
  '2:42 warning missing-input: c.yaml requires the input "tone", which this step does not give',
  '2:59 warning unknown-input: c.yaml declares no input "topci" (topic?)',
  '3:27 warning undeclared-output: ${steps.a.outputs.pgae} reads an output that step "a" does not declare; it has "page" (page?)',
]);
