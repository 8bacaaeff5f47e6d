# shellcheck shell=bash
# Bash completion for savefs.

_savefs() {
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="mount unmount check revert log restore forget unpack pack cat draw describe help"
        choices+=" explain apply diff merge git-setup --help --version"
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == -o ]]; then
        choices="encoding= item_order= formats= history= state="
        [[ $command != mount ]] || choices+=" ro follow allow_other"
        compopt -o nospace 2>/dev/null
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --as ]]; then
        choices="text json csv tmx"
    elif [[ $word == -* ]]; then
        choices=$(savefs "$command" --help 2>/dev/null | grep -E '^ +-' | grep -oE -- '--[a-z-]+')
    elif [[ $command == help ]]; then
        choices="game squares players fate map items format"
    elif [[ $command == describe ]]; then
        choices=$(savefs describe 2>/dev/null | cut -d ' ' -f 1)
    elif [[ $command == unmount ]]; then
        choices=$(findmnt -nro TARGET -t fuse.savefs)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _savefs savefs
