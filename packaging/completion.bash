#!/bin/bash
# Bash completion for tram. It reads the subcommands and options from --help, so it suits whichever tram is typed.

# Usage: _tram_offer WORD COMPGEN_OPTION...
_tram_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "${@:2}" -- "$1")
}

_tram() {
    local program=${1/#\~\//$HOME/} word=$2 option=$3 help subcommands argument suffix
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return
    subcommands=$(sed -n 's/^ *tram \([-a-z]\{1,\}\) .*/\1/p' <<<"$help")
    if [ "$COMP_CWORD" -gt 1 ] && grep -qxF -e "${COMP_WORDS[1]}" <<<"$subcommands"; then
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    fi

    # Bash makes a word of the = in --color=never. Without it, such an option takes no argument.
    local separator=' '
    if [ "${COMP_WORDS[COMP_CWORD]}" = = ]; then
        word='' separator='[ =]'
    elif [ "$option" = = ]; then
        option=${COMP_WORDS[COMP_CWORD - 2]} separator='[ =]'
    fi
    if [[ $option =~ ^-[-a-z]+$ && $help =~ $'\n  '$option\[?$separator([A-Z]+) ]]; then
        argument=${BASH_REMATCH[1]}
    fi

    case $option:${argument-} in
    --language:?*) _tram_offer "$word" -W 'cafeobj obj3 rec maude hocl' ;;
    *:WHEN) _tram_offer "$word" -W 'always never auto' ;;
    *:FILE) _tram_offer "$word" -f ;;
    *:FOLDER) _tram_offer "$word" -d ;;
    *:?*) ;;
    *)
        [ "$COMP_CWORD" -gt 1 ] || _tram_offer "$word" -W "$subcommands"
        if [[ $word = -* ]]; then
            _tram_offer "$word" -W "$(sed -n 's/^  \(-[-a-z]*\).*/\1/p' <<<"$help")"
            return
        fi
        _tram_offer "$word" -d
        for suffix in cafe mod obj rec maude hocl; do
            _tram_offer "$word" -f -X "!*.$suffix"
        done
        ;;
    esac
}

complete -o filenames -F _tram tram
