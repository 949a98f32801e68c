-- A browser sizes the columns itself; a table that is too wide scrolls by itself, below its caption.

local PHONE_WIDTH = 26 -- in ems of a table's type

local function strip_commands(formula) return pandoc.Str((formula.text:gsub("\\%a+{", "{"):gsub("[\\{}]", ""))) end

-- On a phone, each row of a wide table becomes a block in which every value has its column's heading.
local function label_cells(element)
  local labels = {}
  for _, row in ipairs(element.head.rows) do
    for column, cell in ipairs(row.cells) do
      local text = pandoc.utils.stringify(cell.contents:walk { Math = strip_commands })
      labels[column] = (labels[column] and labels[column] .. " " or "") .. text
    end
  end
  for _, body in ipairs(element.bodies) do
    for _, row in ipairs(body.body) do
      for column, cell in ipairs(row.cells) do cell.attributes["data-label"] = labels[column] end
    end
  end
end

function Table(element)
  local caption, identifier = element.caption.long, element.identifier
  local is_wide = tonumber(element.attributes["min-width"] or 0) > PHONE_WIDTH
  if is_wide then label_cells(element) end
  element.caption, element.attr = pandoc.Caption(), pandoc.Attr("", { is_wide and "wide" or nil })
  for column, spec in ipairs(element.colspecs) do element.colspecs[column] = { spec[1] } end
  local scroller = pandoc.Div({ element }, { class = "scroll", tabindex = "0" })
  return pandoc.Figure({ scroller }, pandoc.Caption(caption), { id = identifier, class = "table" })
end

function Math(formula)
  local kind = formula.mathtype == "DisplayMath" and "display" or "inline"
  return pandoc.Span({ formula }, { class = kind })
end

-- A browser would break the line between a formula and the punctuation after it.
local punctuation = { ",", ".", ";", ":", "，", "。", "；", "：", "、", "）" }
function Inlines(inlines)
  for index = 2, #inlines do
    local before, after = inlines[index - 1], inlines[index]
    if before.t == "Span" and before.classes[1] == "inline" and after.t == "Str" then
      for _, mark in ipairs(punctuation) do
        if after.text:sub(1, #mark) == mark then
          before.content:insert(pandoc.Str(mark))
          after.text = after.text:sub(#mark + 1)
          break
        end
      end
    end
  end
  return inlines
end
