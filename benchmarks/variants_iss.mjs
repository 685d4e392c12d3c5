// Times the Interactive Sudoku Solver from inside node, for variants.py.
//
//   node variants_iss.mjs ISS_FOLDER
//
// Each line of input is JSON: a puzzle in ISS's text form, and a limit for counting or null for true candidates.
// Each line of output is {"answer": ..., "seconds": ...}: building the solver and searching, without parsing.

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
  const [text, limit] = JSON.parse(line);
  const puzzle = SudokuBuilder.resolveConstraint(SudokuParser.parseText(text));
  const start = performance.now();
  const solver = SudokuBuilder.build(puzzle);
  const result = limit ? solver.countSolutions(limit) : solver.solveAllPossibilities();
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ answer: limit ? result : result.filter(Boolean).length, seconds }));
}
