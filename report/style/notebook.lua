-- A pandoc reader for the parts of an executed notebook, as patclass/report/notebook_sections.py lists them.

local JUPYTER_MARKDOWN = "gfm+attributes+east_asian_line_breaks-gfm_auto_identifiers-yaml_metadata_block-alerts-emoji"

local function read_html(text, extensions)
  local content = text:gsub("<style.-</style>", "")
  return pandoc.read(content, "html-auto_identifiers-native_divs" .. (extensions or "")).blocks
end

local function is_reference(target)
  return target:match("^#fig%-") or target:match("^#tbl%-") or target:match("^#sec%-")
end

local markdown_filter = {
  -- A link to another file, or to one of JupyterLab's anchors, has no target in the report.
  Link = function(link)
    local is_external = link.target:match("^https?://") or link.target:match("^mailto:")
    if not (is_external or is_reference(link.target) or #link.content == 0) then return link.content end
  end,
  Str = function(word) -- Quarto's @fig-name
    local before, label, after = word.text:match("^(.-)@(%a+%-[%w_-]*%w)(.*)")
    if label and not before:match("%w$") and is_reference("#" .. label) then
      return { pandoc.Str(before), pandoc.Link({}, "#" .. label), pandoc.Str(after) }
    end
  end,
}

local function read_markdown(text)
  local document, has_html = pandoc.read(text, JUPYTER_MARKDOWN), false
  local function note_html(raw) has_html = has_html or not raw.text:match("^<!%-%-") end
  document:walk { RawInline = note_html, RawBlock = note_html }
  local blocks = document.blocks
  if has_html then -- JupyterLab renders it, so convert it instead of showing it as typed
    local html = pandoc.write(document, "html", { html_math_method = "mathjax", wrap_text = "none" })
    blocks = read_html(html, "+tex_math_single_backslash+tex_math_dollars")
  end
  return blocks:walk(markdown_filter)
end

local function read_caption(text) return pandoc.utils.blocks_to_inlines(read_markdown(text)) end

local function make_figure(image, caption, label)
  local blocks = #caption > 0 and { pandoc.Plain(caption) } or {}
  return pandoc.Figure({ pandoc.Plain { image } }, pandoc.Caption(blocks), pandoc.Attr(label, { "numbered" }))
end

-- An image alone in a paragraph is a figure. JupyterLab gives a pasted one its file name as the description.
local function convert_lone_image(block)
  local image = (block.t == "Para" or block.t == "Plain") and #block.content == 1 and block.content[1]
  if not image or image.t ~= "Image" then return block end
  local is_file_name = pandoc.utils.stringify(image.caption):match("%.%a%a%a%a?$")
  local label = image.identifier
  image.identifier = ""
  return make_figure(image, is_file_name and {} or image.caption, label)
end

-- Give every row one cell for each column, so that all three formats lay out a MultiIndex alike.
local function expand_spans(rows, column_count)
  local pending = {} -- for each column, how many more rows a cell above still covers
  for _, row in ipairs(rows) do
    local cells, source = pandoc.List {}, row.cells:clone()
    while #cells < column_count do
      local column = #cells + 1
      if (pending[column] or 0) > 0 or #source == 0 then
        pending[column] = (pending[column] or 1) - 1
        cells:insert(pandoc.Cell {})
      else
        local cell = source:remove(1)
        for offset = 0, cell.col_span - 1 do
          pending[column + offset] = cell.row_span - 1
          cells:insert(pandoc.Cell(offset == 0 and cell.contents or {}))
        end
      end
    end
    row.cells, row.attr = cells, pandoc.Attr()
  end
  return rows
end

local function is_empty(cell) return pandoc.utils.stringify(cell.contents):gsub("\u{a0}", "") == "" end

-- pandas puts the index's name in a header row of its own.
local function merge_index_names(rows)
  if #rows < 2 then return rows end
  local names, labels = rows[#rows].cells, rows[#rows - 1].cells
  for column, cell in ipairs(names) do
    if not is_empty(cell) and not is_empty(labels[column]) then return rows end
  end
  for column, cell in ipairs(names) do
    if not is_empty(cell) then labels[column] = cell end
  end
  rows[#rows - 1].cells = labels
  rows:remove()
  return rows
end

local function convert_table(element, part)
  local rows = pandoc.List {}
  for _, body in ipairs(element.bodies) do rows:extend(body.head):extend(body.body) end
  rows = expand_spans(rows:extend(element.foot.rows), #element.colspecs)
  local columns = {}
  for column = 1, #element.colspecs do
    local has_text = rows:find_if(function(row)
      local text = pandoc.utils.stringify(row.cells[column].contents)
      return text ~= "NaN" and text:gsub("%de[-+]?%d", ""):match("[%a\227-\233]")
    end)
    columns[column] = { has_text and pandoc.AlignLeft or pandoc.AlignRight }
  end
  local head = merge_index_names(expand_spans(element.head.rows, #columns))
  local caption = #part.caption > 0 and pandoc.Caption { pandoc.Plain(read_caption(part.caption)) } or element.caption
  local body = { attr = pandoc.Attr(), body = rows, head = {}, row_head_columns = 0 }
  local attributes = pandoc.Attr(part.label, { "numbered" })
  return pandoc.Table(caption, columns, pandoc.TableHead(head), { body }, pandoc.TableFoot(), attributes)
end

local readers = {
  markdown = function(part) return read_markdown(part.text):map(convert_lone_image) end,
  html = function(part) return read_html(part.text):walk(markdown_filter) end,
  text = function(part) return { pandoc.CodeBlock(part.text, { class = "output" }) } end,
  table = function(part)
    local blocks = read_html(part.text):walk(markdown_filter)
    return blocks:walk { Table = function(element) return convert_table(element, part) end }
  end,
  figure = function(part)
    local caption = read_caption(part.caption)
    local description = part.alt or (#caption > 0 and pandoc.utils.stringify(caption) or part.name)
    local image = pandoc.Image(description, "figure:" .. part.name, "", { width = part.width })
    return { make_figure(image, caption, part.label) }
  end,
}

-- A first part of the kind "title" makes the result a section. A leading heading replaces that title.
function Reader(input)
  local parts, blocks = pandoc.json.decode(tostring(input), false), pandoc.Blocks {}
  local title = parts[1].kind == "title" and table.remove(parts, 1).text
  for _, part in ipairs(parts) do blocks:extend(readers[part.kind](part)) end
  if title then
    local heading = #blocks > 0 and blocks[1].t == "Header" and blocks:remove(1) or pandoc.Header(1, title)
    heading.level = 1
    blocks:insert(1, heading)
  end
  return pandoc.Pandoc(blocks)
end
