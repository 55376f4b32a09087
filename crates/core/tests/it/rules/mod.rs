mod conduct;
mod format_ignored;
mod missing_tool;
mod setup;
mod unchecked;
