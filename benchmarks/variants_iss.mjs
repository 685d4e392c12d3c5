// Times the Interactive Sudoku Solver from inside node, for variants.py.
//
//   node variants_iss.mjs ISS_FOLDER
//
// Each line of input is a puzzle in ISS's text form, as a JSON string. Each line of output is
// {"count": 0, 1 or 2, "seconds": ...}: building the solver and searching, without parsing.

import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

// ISS is written for a browser, and expects these two.
globalThis.self = globalThis;
globalThis.VERSION_PARAM = "";

const load = (file) => import(pathToFileURL(resolve(process.argv[2], "js", file)));
const { SudokuParser } = await load("sudoku_parser.js");
const { SudokuBuilder } = await load("solver/sudoku_builder.js");

for await (const line of createInterface({ input: process.stdin })) {
  const puzzle = SudokuBuilder.resolveConstraint(SudokuParser.parseText(JSON.parse(line)));
  const start = performance.now();
  const count = SudokuBuilder.build(puzzle).countSolutions(2);
  console.log(JSON.stringify({ count, seconds: (performance.now() - start) / 1000 }));
}
