"""The last resort of a solve: deductions from any rule, each stated by the few premises that force it.

Each rule, house and cell is switched on by an assumption in one MiniSat solver (`selectors`), and `search`
looks for a wrong candidate with a small core. A core is small, but not always the smallest. It can use the
candidates of any cell of the houses that it names.

A rule's extra cells take part in a core but never in a step's move. So puzzles such as chaos constructions
get larger cores than a person who writes those cells down would need.
"""
