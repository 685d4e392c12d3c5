// Counts solutions with the Interactive Sudoku Solver, for iss_meanings.py.
//
//   node iss_counts.mjs ISS_FOLDER
//
// Each line of input is JSON: a puzzle in ISS's text form, and a limit.
// Each line of output is JSON: the count, or the message with which ISS gave up.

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
  try {
    const puzzle = SudokuBuilder.resolveConstraint(SudokuParser.parseText(text));
    console.log(SudokuBuilder.build(puzzle).countSolutions(limit));
  } catch (error) {
    console.log(JSON.stringify(String(error)));
  }
}
