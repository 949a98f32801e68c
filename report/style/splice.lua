-- Replace the templates' placeholders by the fragments that were parsed on their own: a lesson's `report`
-- cells and the user's text at #own-<section>, and the user's notebooks at #user-notebooks.

local function read_fragment(name)
  local is_found, json = pcall(pandoc.system.read_file, name .. ".json")
  return is_found and pandoc.read(json, "json").blocks or nil
end

-- Shift the headings so that the highest become subsections.
local function nest_headings(blocks, classes)
  local top_level = 6
  blocks:walk { Header = function(header) top_level = math.min(top_level, header.level) end }
  return blocks:walk {
    Header = function(header)
      header.level = math.min(6, header.level - top_level + 2)
      header.classes:extend(classes or {})
      return header
    end,
  }
end

local function read_notebooks()
  local blocks = pandoc.Blocks {}
  for index = 1, math.huge do
    local notebook = read_fragment(("notebook-%d"):format(index))
    if not notebook then return blocks end
    blocks:insert(notebook:remove(1)) -- notebook.lua puts the section's heading first
    blocks:extend(nest_headings(notebook))
  end
end

function Div(placeholder)
  if placeholder.identifier == "user-notebooks" then return read_notebooks() end
  local section = placeholder.identifier:match("^own%-(.*)")
  if not section then return nil end
  local blocks = pandoc.Blocks {}
  for _, prefix in ipairs { "cells-", "own-" } do
    local fragment = read_fragment(prefix .. section) or pandoc.Blocks {}
    blocks:extend(nest_headings(fragment, section == "abstract" and { "unnumbered", "unlisted" }))
  end
  return blocks
end
