-- Choose each table's type size and column widths, so that it fits the printed page.

local TEXT_WIDTH = 453 -- the text's width, in points
local FONT_SIZES = { 9, 8, 7, 6 } -- word/styles.xml has a paragraph style for each
local MAX_UNSPLIT_COLUMNS = 8
local PADDING = 1.1 -- in ems, as are all widths below

local function estimate_width(text)
  local ems = 0
  for _, code_point in utf8.codes(text) do
    local is_wide = code_point >= 0x2E80 or utf8.char(code_point):match("[%%MWmw@]")
    ems = ems + (is_wide and 1 or utf8.char(code_point):match("%u") and 0.7 or 0.52)
  end
  return ems
end

-- The width of a cell's longest word, and of the whole cell on one line.
local function measure_cell(cell)
  local text = pandoc.utils.stringify(cell.contents:walk {
    Math = function(formula) return pandoc.Str((formula.text:gsub("\\%a+", "x"):gsub("[{}_^ ]", ""))) end,
  })
  local longest = 1
  -- Chinese can break anywhere, but fewer than three characters a line are hard to read.
  for word in text:gsub("[\227-\233]..[\227-\233]..[\227-\233]..", "%0 "):gsub("%a%-", "%0 "):gmatch("[^ ]+") do
    longest = math.max(longest, estimate_width(word))
  end
  return longest + PADDING, math.max(longest, estimate_width(text)) + PADDING
end

local function sum_values(numbers)
  local total = 0
  for _, number in ipairs(numbers) do total = total + number end
  return total
end

local function list_rows(element)
  local rows = element.head.rows:clone()
  for _, body in ipairs(element.bodies) do rows:extend(body.body) end
  return rows
end

local function measure_columns(element)
  local min_widths, max_widths = {}, {}
  for column = 1, #element.colspecs do min_widths[column], max_widths[column] = 0, 0 end
  for _, row in ipairs(list_rows(element)) do
    for column, cell in ipairs(row.cells) do
      local word_width, line_width = measure_cell(cell)
      min_widths[column] = math.max(min_widths[column], word_width)
      max_widths[column] = math.max(max_widths[column], line_width)
    end
  end
  return min_widths, max_widths
end

-- Return a copy with the first column and the columns from `first` to `last`.
local function select_columns(element, first, last)
  local function select_items(items) return pandoc.List { items[1], table.unpack(items, first, last) } end
  local function select_cells(rows) return rows:map(function(row) return pandoc.Row(select_items(row.cells)) end) end
  local copy = element:clone()
  copy.colspecs, copy.head = select_items(element.colspecs), pandoc.TableHead(select_cells(element.head.rows))
  for _, body in ipairs(copy.bodies) do body.body = select_cells(body.body) end
  return copy
end

-- Continue a table that has too many columns for the smallest type in further tables below it.
local function split_table(element)
  local column_count = #element.colspecs
  local has_spans = list_rows(element):find_if(function(row) return #row.cells ~= column_count end)
  local fits = sum_values((measure_columns(element))) * FONT_SIZES[#FONT_SIZES] <= TEXT_WIDTH
  if fits or has_spans or column_count <= MAX_UNSPLIT_COLUMNS then return { element } end
  local middle = column_count // 2 + 1
  local left, right = select_columns(element, 2, middle), select_columns(element, middle + 1, column_count)
  right.caption, right.attr = pandoc.Caption(), pandoc.Attr()
  return pandoc.List(split_table(left)):extend(split_table(right))
end

local function fit_table(element)
  local min_widths, max_widths = measure_columns(element)
  local min_total, max_total = sum_values(min_widths), sum_values(max_widths)
  element.attributes["min-width"] = tostring(min_total)
  local size = pandoc.List(FONT_SIZES):find_if(function(size) return min_total * size <= TEXT_WIDTH end)
  element.attributes.overflows = not size and "true" or nil
  size = size or FONT_SIZES[#FONT_SIZES]
  local available = TEXT_WIDTH / size
  while min_total > available do -- even the smallest type is too large: the longest words will have to break
    local limit = math.max(table.unpack(min_widths)) * 0.97
    for column = 1, #min_widths do min_widths[column] = math.min(min_widths[column], limit) end
    min_total = sum_values(min_widths)
  end
  -- Every column gets its longest word. What is left goes to the columns that would wrap, then to padding.
  local share = math.min(1, (available - min_total) / math.max(max_total - min_total, 0.001))
  local extra_padding = math.max(0, math.min(1.5, (available - max_total) / #max_widths))
  for column, spec in ipairs(element.colspecs) do
    local width = min_widths[column] + share * (max_widths[column] - min_widths[column]) + extra_padding
    element.colspecs[column] = { spec[1], width / available }
  end
  element.attributes.points = tostring(size)
  element.attributes.long = (#list_rows(element) > 16 or max_total > 2 * available) and "true" or nil
  return element
end

function Table(element) return pandoc.List(split_table(element)):map(fit_table) end
