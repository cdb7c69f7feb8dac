-- A pandoc filter for .docx. It rewrites what LibreOffice would misread in an equation.

-- A script or a sum must belong to a whole bracket, and not to the sign that closes or opens it.
local function grouped(tex, pair)
  return (tex:gsub("()(%b" .. pair .. ")()", function(start, bracket, after)
    local inside = grouped(bracket:sub(2, -2), pair)
    local before = tex:sub(1, start - 1)
    local is_summed = before:find("\\sum_%w%s*$") or before:find("\\sum_%b{}%s*$")
    if not before:find("\\left$") and (is_summed or tex:find("^[_^]", after)) then
      return "\\left" .. pair:sub(1, 1) .. inside .. "\\right" .. pair:sub(2, 2)
    end
    return pair:sub(1, 1) .. inside .. pair:sub(2, 2)
  end))
end

-- A bar on its own would be read as "or". One in an array's columns is a rule.
local function with_bars_as_text(tex)
  if tex:find("\\begin{array}") then return tex end
  return (tex:gsub("()(\\?|)", function(start, bar)
    local before = tex:sub(1, start - 1)
    if before:find("\\left$") or before:find("\\right$") or before:find("\\middle$") then return bar end
    return bar == "|" and "\\text{|}" or "\\text{‖}"
  end))
end

-- A sign needs something before it, and an alignment's mark would be read as "and".
local function aligned_as_array(body)
  return "\\begin{array}{ll}" .. body:gsub("&", "&\\text{\u{200B}}") .. "\\end{array}"
end

function Math(formula)
  local tex = formula.text:gsub("\\[bB]igg?[lr]?%f[%A]", "")
  tex = tex:gsub("\\qquad", "\\quad\\quad"):gsub("\\quad", "\\text{\u{2003}}")
  tex = tex:gsub("([_^])([*+-])", "%1{\\text{%2}}"):gsub("([_^]){([*+-])}", "%1{\\text{%2}}")
  tex = tex:gsub("'%^{", "^{\\prime ")
  tex = with_bars_as_text(grouped(grouped(tex, "()"), "[]"))
  formula.text = tex:gsub("\\begin{aligned}(.-)\\end{aligned}", aligned_as_array)
  return formula
end
