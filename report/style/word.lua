-- Use the PNG pictures and the styles in word/styles.xml, and make the contents a field that Word can update.

local DELIMITER_PREFIXES = pandoc.List { "\\", "\\left", "\\right", "\\middle" }
local ALIGNED_ENVIRONMENTS = pandoc.List { "align", "split", "eqnarray" }

local function apply_style(style, blocks) return pandoc.Div(blocks, { ["custom-style"] = style }) end
local function format_field_mark(kind) return ('<w:r><w:fldChar w:fldCharType="%s"/></w:r>'):format(kind) end

function Image(image)
  if not image.src:match("%.svg$") then return nil end
  image.src = image.src:gsub("svg$", "png")
  local pixels = pandoc.image.size(pandoc.system.read_file(image.src)).width
  image.attributes.width = image.attributes.width or ("%.2fin"):format(math.min(6.3, pixels / 200))
  return image
end

-- LibreOffice cannot read bars, or brackets with a script, unless they are marked as a pair.
local function pair_brackets(text)
  local function is_sized(before) return before == "\\left" or before:match("^\\[bB]ig") end
  local function pair_parentheses(part)
    return (part:gsub("(\\?%a*)(%b())([_^]?)", function(before, group, script)
      local inner = pair_parentheses(group:sub(2, -2))
      if script == "" or is_sized(before) then return before .. "(" .. inner .. ")" .. script end
      return before .. "\\left(" .. inner .. "\\right)" .. script
    end))
  end
  for _, bar in ipairs { "vert", "Vert" } do
    text = text:gsub("\\left%s*(\\l" .. bar .. ")", "%1"):gsub("\\right%s*(\\r" .. bar .. ")", "%1")
    text = text:gsub("\\[bB]igg?[lr]?(\\[lr]" .. bar .. ")", "%1")
    text = text:gsub("\\l" .. bar, "\\left%0"):gsub("\\r" .. bar, "\\right%0")
  end
  return pair_parentheses(text)
end

-- It reads a bar that is not marked as one of a pair as "or".
local function quote_bars(text)
  if text:match("\\begin{array}{[^}]*|") then return text end
  return (text:gsub("\\vert%f[%A]", "|"):gsub("(\\?%a*)%s*|", function(before)
    local is_delimiter = DELIMITER_PREFIXES:includes(before) or before:match("^\\[bB]ig")
    if not is_delimiter then return before .. "\\text{|}" end
  end))
end

-- It also garbles alignment marks, and a line that starts with a relation. Stack the lines without them.
function Math(formula)
  formula.text = pair_brackets(quote_bars(formula.text)):gsub("\\tfrac", "\\frac")
  formula.text = formula.text:gsub("(\\%a+){(%a+)%*?}", function(command, name)
    local is_delimiter = command == "\\begin" or command == "\\end"
    if is_delimiter and ALIGNED_ENVIRONMENTS:includes(name) then return command .. "{aligned}" end
  end)
  formula.text = formula.text:gsub("\\begin{aligned}(.-)\\end{aligned}", function(lines)
    local nested = lines:gsub("\\begin.-\\end", function(inner) return (inner:gsub("&", "\0")) end)
    local plain = nested:gsub("\\\\%s*&", "\\\\ \\text{\u{2003}}"):gsub("([^\\])&", "%1"):gsub("\0", "&")
    return "\\begin{array}{l}" .. plain .. "\\end{array}"
  end)
  return formula
end

function Table(element)
  local function style_rows(rows, style)
    for _, row in ipairs(rows) do
      for _, cell in ipairs(row.cells) do
        local text = pandoc.utils.blocks_to_inlines(cell.contents)
        -- An empty cell would lose its style.
        cell.contents = { apply_style(style, { pandoc.Para(#text > 0 and text or "\u{a0}") }) }
      end
    end
  end
  local width = 0 -- fill the line: LibreOffice would not centre a narrower table
  for _, spec in ipairs(element.colspecs) do width = width + spec[2] end
  for column, spec in ipairs(element.colspecs) do element.colspecs[column] = { spec[1], spec[2] / width } end
  local style = "Table " .. element.attributes.points
  style_rows(element.head.rows, style)
  for _, body in ipairs(element.bodies) do style_rows(body.body, style) end
  return { element, pandoc.RawBlock("openxml", '<w:p><w:pPr><w:pStyle w:val="AfterTable"/></w:pPr></w:p>') }
end

function Div(div)
  if div.classes:includes("abstract") then return apply_style("Abstract", div.content) end
  if not div.classes:includes("contents") or #div.content == 0 then return nil end
  local instruction = '<w:r><w:instrText xml:space="preserve">TOC \\o "1-2" \\h \\z</w:instrText></w:r>'
  local opening = format_field_mark("begin") .. instruction .. format_field_mark("separate")
  local entries = pandoc.Blocks {}
  for index, entry in ipairs(div.content) do
    local line = entry.content[1].content
    if index == 1 then line:insert(1, pandoc.RawInline("openxml", opening)) end
    if index == #div.content then line:insert(pandoc.RawInline("openxml", format_field_mark("end"))) end
    entries:insert(apply_style(entry.classes[1]:gsub("-", " "), { pandoc.Para(line) }))
  end
  return entries
end

function Meta(meta) -- Word's title block has no line for the student number
  local lines = pandoc.List { meta.author or {}, meta["student-number"] or {} }
  meta.author = pandoc.MetaList(lines:filter(function(line) return #line > 0 end):map(function(line)
    return pandoc.utils.type(line) == "Blocks" and pandoc.utils.blocks_to_inlines(line) or line
  end))
  meta["student-number"], meta.partial, meta.chinese = nil, nil, nil
  return meta
end
