# Bash completion for hotline. It reads the commands and options from hotline's own help.

# Prints the value that option $2 takes, as the help $1 shows it. Fails for a flag.
_hotline_value_of() {
    local line pattern='^  (-[a-zA-Z], |    )(--[a-z-]+) ([^ ]+)'
    while IFS= read -r line; do
        if [[ $line =~ $pattern && ($2 == "${BASH_REMATCH[2]}" || "$2, " == "${BASH_REMATCH[1]}") ]]; then
            echo "${BASH_REMATCH[3]}"
            return
        fi
    done <<<"$1"
    return 1
}

_hotline_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

_hotline() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]} help value i
    COMPREPLY=()

    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        _hotline_offer -W "$("$program" --help 2>/dev/null |
            sed -nE 's/^  ([a-z]+) .*/\1/p; s/^  (-., |    )(--[a-z]+) .*/\2/p')" -- "$word"
        return
    fi
    help=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null) || return 0

    # Bash splits --by=line into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    # Once run's command has begun, the words are that command's.
    if [[ ${COMP_WORDS[1]} == run ]]; then
        for ((i = 2; i < COMP_CWORD; i++)); do
            [[ ${COMP_WORDS[i]} == [-=]* || ${COMP_WORDS[i - 1]} == = ]] && continue
            _hotline_value_of "$help" "${COMP_WORDS[i - 1]}" >/dev/null || return 0
        done
    fi

    if value=$(_hotline_value_of "$help" "$previous"); then
        case $value in
        *'|'*) _hotline_offer -W "${value//|/ }" -- "$word" ;;
        FILE) return ;;
        DIR) _hotline_offer -d -- "$word" && compopt -o filenames 2>/dev/null ;;
        esac
        compopt +o default 2>/dev/null || true
    elif [[ $word == -* ]]; then
        _hotline_offer -W "$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")" -- "$word"
    elif [[ ${COMP_WORDS[1]} == run && -n $word && $word != */* ]]; then
        _hotline_offer -c -- "$word"
    fi
}

complete -o default -F _hotline hotline
