#compdef savefs

# No listing shows a game's .views, so the shell would not find it by itself.
_savefs_paths() {
  local folder=${(M)PREFIX##*/}
  [[ ! -d ${~folder}.views ]] || compadd -Q -p "$folder" -S / -- .views
  _files
}

local -a commands options usage games
commands=(
  'list:find saves, and tell their formats'
  'mount:show game files as text'
  'unmount:unmount, and list what is not saved'
  'umount:the same as unmount'
  'check:list errors, warnings and notes'
  'revert:drop drafts, and put back missing records'
  'log:list the history of a file'
  'undo:take back the last edits'
  'restore:bring back an earlier version'
  'forget:delete a history'
  'unpack:write the tree into a directory'
  'pack:turn an unpacked tree into game files'
  'cat:print every field of game files'
  'apply:save a text that cat printed'
  'diff:list the fields that differ'
  'git-setup:have git merge, diff and check games'
  'draw:print a picture as SVG'
  'explain:print the bytes of a file beside what they mean'
  'learn:work out a description from a few saves'
  'describe:list the games that savefs knows, or print the description of one'
  'help:explain the keys of a game, or list the commands'
)

if (( CURRENT == 2 )); then
  _alternative 'commands:command:{_describe command commands}' 'flags:flag:(--help --version)' 'files:source:_files'
  return
fi

local ours='encoding\=macroman encoding\=latin1 encoding\=utf-8 item_order\=txy item_order\=xyt formats\= history\= state\= only'
games=($(savefs describe 2>/dev/null | cut -d ' ' -f 1))
ours+=" $(printf 'formats\\=%s ' cnfg playstation_card controller_pak $games)"
usage=({-h,--help}'[show the usage]')
options=($usage '*'{-o,--options}"[options]:option:($ours)")
shift words
(( CURRENT-- ))
case $words[1] in
  mount) _arguments $usage '*'{-o,--options}"[options]:option:($ours ro follow allow_other)" \
    {-f,--foreground}'[stay in the foreground]' ':source:_files' ':mountpoint:_directories' ;;
  unmount|umount) _arguments $usage ':mountpoint:_directories' ;;
  check) _arguments $options '--strict[fail on warnings too]' '--fix[correct what can be]' '*:path:_savefs_paths' ;;
  cat) _arguments $options '--as[the form]:form:(text json csv tmx)' '--list[the records for csv or tmx]:name:(game squares players fate map items)' '*:path:_savefs_paths' ;;
  apply) _arguments $options {-n,--dry-run}'[change nothing]' '--delete[remove what a list leaves out]' ':path:_savefs_paths' '::input:_savefs_paths' ;;
  restore) _arguments $options '--original[the file as first seen]' ':path:_savefs_paths' '::step:' ;;
  pack|unpack) _arguments $options '--force[overwrite files]' ':from:_files' ':to:_files' ;;
  git-setup) _arguments $options '--undo[remove all that it has set up]' '--hook[do the work of a hook]:call:' ;;
  explain) _arguments $options ':file:_files' '*:expression:' ;;
  describe) _alternative "names:description:($games)" 'files:map:_files' ;;
  help) (( CURRENT > 2 )) && games=($(savefs help $words[2] 2>/dev/null | awk '/^  [a-z]/ {print $1}')) || games+=(knkf hmb)
    _alternative "games:game or key:($games)" 'records:record:(game squares players fate map items format)' 'files:path:_savefs_paths' ;;
  *) _arguments $options '*:path:_savefs_paths' ;;
esac
