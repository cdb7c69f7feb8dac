-- A pandoc filter that sets each formula as Typst, and mends the spacing that the translation gets wrong.
local BEFORE = {
  {"\\begin{aligned}%[t%]", "\\begin{aligned}"},
  {"([^\\])\\[;:]", "%1\\,"},  -- these two spaces would come out as none
  {"{,}", "\\text{,}"},
}
local AFTER = {
  {"#box%(stroke: black, inset: 3pt, %[", "#changed(["},  -- \boxed stands in for a derivation's \new
  {"#scale%(x: (%d+)%%, y: %d+%%%)%[(\\.)%]", "stretch(%2, size: #%1%%)"},  -- \big would overlap
  {"%]%);", "]) ;"},  -- or the semicolon would end the call, and not the matrix's row
  {"stretch%(\\|, (size: #%d+%%)%)", 'class("normal", stretch(bar.v, %1))'},
  {"\\|", 'class("normal", bar.v)'},  -- a modulus, with no space inside it
  {"%f[%w]parallel%f[%W]", 'class("normal", bar.v.double)'},
  {"\1%) (\\?[.,])", "\1)%1"},  -- no space between a word, which `mend` has marked, and its stop
}

local function replace(text, pairs)
  for _, pair in ipairs(pairs) do text = text:gsub(pair[1], pair[2]) end
  return text
end

-- Only the mathematics is mended, and not the words in its strings, as in "in parallel".
local function mend(typst)
  local strings = {}
  typst = typst:gsub('cancel%(upright%("colour (%x+)"%)', 'coloured("%1", ')  -- see printed_formulas.py
  typst = typst:gsub('cancel%(upright%("frame"%)', "framed(")
  typst = typst:gsub('cancel%(upright%("number"%)', "& & ivanumber(")
  typst = typst:gsub("\\\\", "\3"):gsub('\\"', "\2"):gsub('"[^"]*"', function(words)
    table.insert(strings, words)
    return "\1" .. #strings .. "\1"
  end)
  typst = replace(typst, AFTER):gsub("\1(%d+)\1", function(number) return strings[tonumber(number)] end)
  return (typst:gsub("\2", '\\"'):gsub("\3", "\\\\"))
end

-- A column with no alignment of its own would be centred.
function Table(grid)
  grid.colspecs = grid.colspecs:map(function(column)
    return {column[1] == "AlignDefault" and "AlignLeft" or column[1], column[2]}
  end)
  return grid
end

-- A line of a derivation begins with \displaystyle. It is set large, and placed by its own row.
function Math(formula)
  local is_displayed = formula.mathtype == "DisplayMath"
  if formula.text:find("^\\displaystyle") then formula.mathtype = "DisplayMath" end
  formula.text = replace(formula.text, BEFORE)
  local typst = pandoc.write(pandoc.Pandoc(pandoc.Plain(formula)), "typst", {wrap_text = "none"})
  typst = typst:gsub("%s+$", "")
  typst = mend(typst)
  if typst:find("& & ivanumber(", 1, true) then
    return pandoc.RawInline("typst", "#numbered(ivanumber => [" .. typst .. "]);")
  end
  return pandoc.RawInline("typst", is_displayed and "#displayed[" .. typst .. "]" or typst)
end
