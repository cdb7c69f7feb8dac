"""The exam: a pool of long questions that are on no sheet, and the rules by which a paper is drawn from it."""
