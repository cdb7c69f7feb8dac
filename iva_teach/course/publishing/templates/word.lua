-- A pandoc filter for .docx. It rewrites what LibreOffice would misread in an equation.

-- A script must belong to a whole bracket, and not to the sign that closes it.
local function grouped(tex, pair)
  return (tex:gsub("()(%b" .. pair .. ")()", function(start, bracket, after)
    local inside = grouped(bracket:sub(2, -2), pair)
    local is_plain = not tex:sub(1, start - 1):find("\\left$")
    if is_plain and tex:find("^[_^]", after) then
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

function Math(formula)
  local tex = formula.text:gsub("\\[bB]igg?[lr]?%f[%A]", "")
  tex = tex:gsub("\\qquad", "\\quad\\quad"):gsub("\\quad", "\\text{\u{2003}}")
  tex = tex:gsub("%^%*", "^{\\text{*}}")
  formula.text = with_bars_as_text(grouped(grouped(tex, "()"), "[]"))
  return formula
end
