"""The exam: a pool of long questions that are on no sheet, and the rules for drawing a paper."""
