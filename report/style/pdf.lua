-- Hand figures, tables, the abstract and the contents to the functions in template.typ.

local function make_raw(code) return pandoc.RawInline("typst", code) end
local function wrap_blocks(before, blocks, after)
  return { pandoc.RawBlock("typst", before) } .. pandoc.Blocks(blocks) .. { pandoc.RawBlock("typst", after) }
end

local function wrap_figure(element, kind, body, caption)
  local unbreakable = #caption > 0 and not element.attributes.long
  local label = element.identifier == "" and "" or ('#label("%s")'):format(element.identifier)
  local opening = ("#captioned(%s, unbreakable: %s)["):format(kind, unbreakable)
  return wrap_blocks(opening, body, "][") .. caption .. { pandoc.RawBlock("typst", "]" .. label) }
end

local function insert_break_points(word)
  if utf8.len(word.text) < 9 or word.text:match("%d%.%d") then return nil end
  local pieces = pandoc.Inlines {}
  for letter in word.text:gmatch(utf8.charpattern) do pieces:extend { pandoc.Str(letter), make_raw("#box();") } end
  return pieces
end

local function starts_with_formula(block)
  local first = block.t == "Para" and block.content[1]
  return first and first.t == "Math" and first.mathtype == "DisplayMath"
end

local grouping = {
  Div = function(div)
    if not div.classes:includes("row") then return nil end
    local cells = pandoc.Blocks {}
    for _, block in ipairs(div.content) do cells:extend(wrap_blocks("[", { block }, "],")) end
    return wrap_blocks("#row(", cells, ")")
  end,
  -- Keep a paragraph's last line on the page of the formula or the code that it introduces.
  Blocks = function(blocks)
    local result = pandoc.Blocks {}
    for index, block in ipairs(blocks) do
      local following = blocks[index + 1]
      local is_lead_in = block.t == "Para" and following
        and (following.t == "CodeBlock" or starts_with_formula(following))
      result:extend(is_lead_in and wrap_blocks("#block(width: 100%, sticky: true)[", { block }, "]") or { block })
    end
    return result
  end,
}

local layout = {
  Figure = function(figure) return wrap_figure(figure, "image", figure.content, figure.caption.long) end,
  Table = function(element)
    local bare = element:clone()
    bare.caption, bare.attr = pandoc.Caption(), pandoc.Attr("", { "typst:no-figure" })
    if element.attributes.overflows then bare = bare:walk { Str = insert_break_points } end
    local body = wrap_blocks(("#set text(%spt)"):format(element.attributes.points), { bare }, "")
    return wrap_figure(element, "table", body, element.caption.long)
  end,
  Header = function(header)
    if header.classes:includes("unlisted") then
      local bare = pandoc.Header(header.level, header.content, { id = header.identifier })
      return wrap_blocks("#[#set heading(outlined: false, bookmarked: true)", { bare }, "]")
    end
    header.classes = {}
    return header
  end,
  Div = function(div)
    if div.classes:includes("contents") then return pandoc.RawBlock("typst", "#outline(title: none, depth: 2)") end
    if div.classes:includes("abstract") then return wrap_blocks("#abstract[", div.content, "]") end
  end,
}

-- typst would turn -- into a dash, ... into an ellipsis and -1 into a minus, and start a list at "1.".
local literal = {
  Str = function(word)
    if word.text:match("[-.+=/]") then return make_raw((word.text:gsub("[!-/:-@[-`{-~]", "\\%0"))) end
  end,
  traverse = "topdown",
  Image = function(image) return image, false end, -- its alt text is a plain string
}

-- pandoc 3.9 writes some names that typst 0.15 has renamed, and one invalid delimiter for both vmatrix and Vmatrix.
local RENAMED_SYMBOLS = {
  ["%.circle"] = ".o",
  ["%f[%a]sect%f[%A]"] = "inter",
  ["(bracket%.[lr])%.double"] = "%1.stroked",
}

local function convert_formula(formula)
  -- pandoc rounds \; and \: down to no space, and leaves none between the columns of `cases`.
  formula.text = formula.text:gsub("\\(.)", { [";"] = "\\ ", [":"] = "\\," })
  formula.text = formula.text:gsub("\\begin{cases}.-\\end{cases}", function(cases)
    return (cases:gsub("&", "&\\quad "))
  end)
  local code = pandoc.write(pandoc.Pandoc { pandoc.Plain { formula } }, "typst", { wrap_text = "none" })
  for pattern, replacement in pairs(RENAMED_SYMBOLS) do code = code:gsub(pattern, replacement) end
  code = code:gsub("%[%$ (.-) %$%]", "[$display(%1)$]") -- a block in \boxed would fill the line
  local matrix_kinds = formula.text:gmatch("\\begin{([vV])matrix}")
  code = code:gsub('delim: "||"', function() return matrix_kinds() == "V" and 'delim: "‖"' or 'delim: "|"' end)
  return make_raw((code:gsub("%s+$", "")))
end

return { grouping, layout, literal, { Math = convert_formula } }
