// A cell is its index in reading order. A digit is its rank, from 1, and 0 is none.

interface Puzzle {
  /** nonet's JSON, with an empty grid. */
  document: Record<string, unknown>;
  title: string;
  author: string;
  rules_text: string;
}

type MarkPen = "corner" | "centre" | "colour";
type Pen = "digit" | MarkPen;
type Cell = { given?: number; digit?: number } & { [pen in MarkPen]?: number[] };

/** New values for a part of a game. Applying one gives the change that undoes it. */
interface Change {
  /** Where it was made, and so where undoing it can be seen. */
  mode?: "play" | "set";
  puzzle?: Puzzle;
  cells?: Record<number, Cell>;
}

/** What the browser stores. A change to this needs a new version, and a migration in saved.js. */
interface Game {
  version: number;
  id: string;
  updated: number;
  is_draft: boolean;
  applied_only: boolean;
  puzzle: Puzzle;
  cells: Cell[];
  undo: Change[];
  redo: Change[];
}

/** A picture that a game was read from, kept until the player has compared the two. */
interface Reading {
  picture: string;
  doubtful: number[];
}

interface Found {
  puzzle: Puzzle & { givens: number[] };
  place: string;
  entries: number[];
  marks: number[][];
  warnings: string[];
  reading?: Reading;
  needs_mending?: boolean;
}

interface PlacedRule {
  name: string;
  cells: number[];
  kind?: string;
  groups?: number[][];
  values?: Record<string, string>;
}

interface UnappliedParts {
  name: string;
  prose: string | null;
  is_drawn: boolean;
  cells: number[];
  colours: string[];
}

interface View {
  figure: string;
  positions: [number, number][];
  symbols: string[];
  allowed: (number[] | null)[];
  has_boxes: boolean | null;
  description: string;
  rules: PlacedRule[];
  unapplied: UnappliedParts[];
}

interface RuleKind {
  id: string;
  name: string;
  summary: string;
  values: { name: string; notation: string; default: string | null }[];
  groups: string[];
  takes_many_groups: boolean;
  is_outside_clue: boolean;
}

interface Step {
  where: string;
  around: number[];
  technique: string;
  text: string;
  figure: string;
  digits?: Record<number, number>;
  marks?: Record<number, number[]>;
}

interface Conflict {
  text: string;
  cells: number[];
  rules: number[];
  suspects: number[];
  suspect_rules: number[];
  figure: string;
}

interface Suggestion {
  text: string;
  cells: number[];
  solutions: number | null;
  document: Puzzle["document"];
  givens: number[];
}

/** One line of a job's answer. Each job sends a few of these fields. */
interface Answer {
  done?: true;
  error?: string;
  warning?: string;
  doing?: string;
  found?: Found;
  view?: View;
  document?: Puzzle["document"];
  kinds?: string[];
  grades?: string[];
  layouts?: string[];
  rule_kinds?: RuleKind[];
  clue_kinds?: string[];
  clashes?: { cells: number[]; text: string }[];
  ending?: "solved" | "wrong" | "unconfirmed" | null;
  mistakes?: { cell: number; text: string }[];
  digits?: number[];
  candidates?: number[][];
  step?: Step;
  solutions?: number;
  is_stored_solution?: boolean | null;
  count?: string;
  estimate?: string;
  conflict?: Conflict;
  suggestion?: Suggestion;
  grade?: string;
  rating?: string;
  spare?: { cells: number[]; rules: number[] };
  path_step?: { technique: string; move: string };
  text?: string;
  base64?: string;
}
