-- Number the sections, figures and tables; fill in references and contents.
-- Done here once, so that all three formats have the same numbers.

local LABELS = {
  ["en-GB"] = {
    fig = "Figure\u{a0}%s", tbl = "Table\u{a0}%s", sec = "Section\u{a0}%s", appendix = "Appendix\u{a0}%s",
    separator = ". ", omitted = { fig = "an omitted figure", tbl = "an omitted table", sec = "an omitted section" },
  },
  ["zh-Hans"] = {
    fig = "图\u{a0}%s", tbl = "表\u{a0}%s", sec = "第\u{a0}%s\u{a0}节", appendix = "附录\u{a0}%s",
    separator = "\u{3000}", omitted = { fig = "图（略）", tbl = "表（略）", sec = "相应章节（略）" },
  },
}

local labels
local reference_texts = {} -- what a reference to each identifier reads
local contents = pandoc.Blocks {}

local heading_count, section_count, appendix_count, subsection_count, section_number = 0, 0, 0, 0, nil

local function number_heading(header)
  heading_count = heading_count + 1
  if header.identifier == "" or reference_texts[header.identifier] then
    header.identifier = "heading-" .. heading_count
  end
  local number
  if header.level == 1 then
    subsection_count, section_number = 0, nil
    if header.classes:includes("appendix") then
      appendix_count = appendix_count + 1
      section_number = string.char(64 + appendix_count)
    elseif not header.classes:includes("unnumbered") then
      section_count = section_count + 1
      section_number = tostring(section_count)
    end
    number = section_number
  elseif header.level == 2 and section_number and not header.classes:includes("unnumbered") then
    subsection_count = subsection_count + 1
    number = section_number .. "." .. subsection_count
  end
  reference_texts[header.identifier] = pandoc.utils.stringify(header)
  if number then
    reference_texts[header.identifier] = (number:match("^%a") and labels.appendix or labels.sec):format(number)
    header.content:insert(1, pandoc.Str(number .. "\u{2002}"))
  end
  if header.level <= 2 and not header.classes:includes("unlisted") then
    local link = pandoc.Link(header.content:walk { Note = function() return {} end }, "#" .. header.identifier)
    contents:insert(pandoc.Div(pandoc.Para { link }, { class = "toc-" .. header.level }))
  end
  return header
end

local function number_caption(kind)
  local count = 0
  return function(element)
    local has_caption = #element.caption.long > 0
    if not (has_caption or element.classes:includes("numbered")) then return nil end
    count = count + 1
    local name = labels[kind]:format(count)
    if element.identifier == "" or reference_texts[element.identifier] then
      element.identifier = kind .. "-" .. count
    end
    reference_texts[element.identifier] = name
    local text = pandoc.utils.blocks_to_inlines(element.caption.long)
    local prefix = pandoc.Strong { pandoc.Str(name .. (has_caption and labels.separator or "")) }
    element.caption.long = { pandoc.Plain({ prefix } .. text) }
    return element
  end
end

function Pandoc(document)
  labels = LABELS[document.meta.lang]
  document.meta.chinese = document.meta.lang == "zh-Hans"

  local function resolve_reference(link)
    local target = link.target:match("^#(.*)")
    if not target then return nil end
    if reference_texts[target] then
      if #link.content == 0 then link.content = { pandoc.Str(reference_texts[target]) } end
      return link
    end
    local omitted = document.meta.partial and labels.omitted[target:sub(1, 3)]
    if omitted then
      io.stderr:write("a reference to #", target, " is misspelt, or its target is left out of this report\n")
      return #link.content > 0 and link.content or pandoc.Inlines(omitted)
    end
    io.stderr:write("a reference to #", target, " has no such figure, table or section\n")
    os.exit(1)
  end

  return document
    :walk { Header = number_heading, Figure = number_caption("fig"), Table = number_caption("tbl") }
    :walk { Div = function(div) return div.classes:includes("contents") and pandoc.Div(contents, div.attr) or nil end }
    :walk { Link = resolve_reference }
end
