# shellcheck shell=bash
# Bash completion for savefs.

_savefs_games() {
    savefs describe 2>/dev/null | cut -d ' ' -f 1
}

# No listing shows a game's .views, so the shell would not find it by itself.
_savefs_paths() {
    local folder=''
    [[ $1 != */* ]] || folder=${1%/*}/
    [[ $folder.views == "$1"* && -d ${folder/#\~/$HOME}.views ]] || return 0
    mapfile -t COMPREPLY < <(compgen -f -- "$1")
    COMPREPLY+=("$folder.views")
    compopt -o filenames 2>/dev/null
    return 0
}

# Prints what may follow -o, given the command and the option that is being given a value.
_savefs_options() {
    case $2 in
    *encoding) echo macroman latin1 utf-8 ;;
    *item_order) echo txy xyt ;;
    *formats) echo cnfg playstation_card controller_pak "$(_savefs_games)" ;;
    '')
        echo encoding= item_order= formats= history= state= only
        [[ $1 != mount && ! -e $1 ]] || echo ro follow allow_other
        ;;
    esac
}

_savefs() {
    local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} choices='' before=''
    if ((COMP_CWORD == 1)); then
        choices="$(savefs help | awk '/^  savefs /{print $2}') umount --help --version"
    elif [[ $word == = ]]; then
        word=
        choices=$(_savefs_options "$command" "$last")
    elif [[ $last == = ]]; then
        choices=$(_savefs_options "$command" "${COMP_WORDS[COMP_CWORD - 2]}")
    elif [[ $last == -o || $last == --options ]]; then
        [[ $word != *,* ]] || before=${word%,*},
        choices=$(_savefs_options "$command" '')
        compopt -o nospace 2>/dev/null
    elif [[ $last == --as ]]; then
        choices="text json csv tmx"
    elif [[ $last == --list ]]; then
        choices="game squares players fate map items"
    elif [[ $word == -* ]]; then
        choices=$(savefs "$command" --help 2>/dev/null | grep -E '^ +-' | grep -oE -- '--[a-z-]+')
    elif [[ $command == help ]] && ((COMP_CWORD > 2)); then
        choices=$(savefs help "${COMP_WORDS[2]}" 2>/dev/null | awk '/^  [a-z]/ {print $1}' | sort -u)
    elif [[ $command == help ]]; then
        choices="knkf hmb game squares players fate map items format $(_savefs_games)"
    elif [[ $command == describe ]]; then
        choices=$(_savefs_games)
    elif [[ $command == unmount || $command == umount ]]; then
        choices=$(findmnt -nro TARGET -t fuse.savefs)
    else
        COMPREPLY=()
        _savefs_paths "$word"
        return
    fi
    mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "${word#"$before"}")
}

complete -o default -F _savefs savefs
