-- Validate a parsed text, so that nothing in it vanishes from one format, runs a script or makes a request.
-- Each image is copied into images/, named by the hash of its content.
-- This runs on each of the user's files before the build's figures exist, and again on the whole report.

local SIGNATURES = { { "png", "^\137PNG" }, { "jpg", "^\255\216" }, { "gif", "^GIF8" }, { "svg", "<svg" } }

local function fail(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

local function read_file(path)
  local is_found, content = pcall(pandoc.system.read_file, path)
  return is_found and content or nil
end

local function read_build_figure(name, source_name)
  local has_figures, files = pcall(pandoc.system.list_directory, "figures")
  local names = pandoc.List {}
  for _, file in ipairs(has_figures and files or {}) do
    names:insert((pandoc.path.split_extension(file)))
    if names[#names] == name then return read_file("figures/" .. file) end
  end
  names:sort()
  local message = "%s uses the figure %s, which this build did not draw; it drew %s"
  fail(message:format(source_name or "a template", name, table.concat(names, ", ")))
end

-- Return the figure's name if `path` is a bare name, or points into an output directory, whose files may be stale.
local function match_build_figure(path, directory)
  local is_local = read_file(pandoc.path.join { directory, path })
  if path:match("^[^./\\]+$") and not is_local then return path end
  local parent, name = path:match("^(.-)figures[/\\]([^/\\]+)%.%a+$")
  local is_output = name and read_file(pandoc.path.join { directory, parent, ".patclass", "manifest.json" })
  if is_output or not is_local then return name end
end

local function copy_image(image, directory, source_name)
  if not source_name and image.src:match("^images/%x+%.%a+$") then return nil end -- a fragment's, copied already
  local path = image.src:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)
  local figure_name, content = path:match("^figure:(.*)")
  if path:match("^data:") then
    path, content = "embedded", select(2, pandoc.mediabag.fetch(image.src))
  elseif not figure_name and (path:match("^%a%a+:") or path:match("^//")) then
    fail("the image " .. path .. " is not a local file; save it beside the text")
  else
    figure_name = figure_name or match_build_figure(path, directory)
  end
  if #image.caption == 0 then image.caption = figure_name or pandoc.path.filename(path) end -- the alt text
  if figure_name and source_name then
    image.src, image.attributes["source-name"] = "figure:" .. figure_name, source_name
    return image
  end
  content = content or figure_name and read_build_figure(figure_name, image.attributes["source-name"])
    or read_file(pandoc.path.join { directory, path }) or fail("there is no image " .. path)
  for _, signature in ipairs(SIGNATURES) do
    local extension, pattern = table.unpack(signature)
    if content:find(pattern) and (extension == "svg" or pcall(pandoc.image.size, content)) then
      image.src = "images/" .. pandoc.utils.sha1(content) .. "." .. extension
      pandoc.system.make_directory("images", true)
      pandoc.system.write_file(image.src, content)
      image.attributes = { width = image.attributes.width }
      return image
    end
  end
  fail("the image " .. path .. " is not PNG, JPEG, GIF or SVG")
end

-- HTML shows as typed, except comments. LaTeX outside a formula would reach no format.
local function convert_raw_to_text(raw)
  if raw.format == "tex" then
    fail(raw.text:match("^[^\n]*") .. " is LaTeX outside a formula; put it between $ signs, or write \\\\ for \\")
  end
  return raw.text:match("^<!%-%-") and {} or pandoc.Inlines(raw.text)
end

local function check_formula(formula)
  local command = formula.text:match("\\tag%A") or formula.text:match("\\label%A")
  if command then fail(command:sub(1, -2) .. " is not supported, in the formula " .. formula.text) end
end

local function check_link(link)
  if not (link.target:match("^https?://") or link.target:match("^mailto:") or link.target:match("^#.")) then
    fail("the link to '" .. link.target .. "' should start with https://, http://, mailto: or #")
  end
  link.attributes = {}
  return link
end

local function remove_attributes(element)
  if element.attributes and element.t ~= "Image" then
    element.attributes = {}
    return element
  end
end

-- A line break after Chinese punctuation is no space, even if a Latin letter or a number follows.
local function join_chinese_lines(inlines)
  for i = #inlines, 2, -1 do
    if inlines[i].t == "SoftBreak" then
      local ending = pandoc.text.sub(pandoc.utils.stringify(inlines[i - 1]), -1)
      if ending ~= "" and ("。，；：、"):find(ending, 1, true) then inlines:remove(i) end
    end
  end
  return inlines
end

function Pandoc(document)
  local directory, source_name = document.meta["image-directory"] or ".", document.meta["source-name"]
  document = document:walk {
    Image = function(image) return copy_image(image, directory, source_name) end,
    RawInline = convert_raw_to_text,
    RawBlock = function(raw) return #convert_raw_to_text(raw) > 0 and pandoc.Para(convert_raw_to_text(raw)) or {} end,
    Math = check_formula,
    Link = check_link,
    Inlines = join_chinese_lines,
    Inline = remove_attributes,
    Block = remove_attributes,
  }
  -- Convert a user's formulas now, while a warning can still name the file.
  if source_name then pandoc.write(document, "typst") end
  return document
end
