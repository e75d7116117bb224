# shellcheck shell=bash
# Completion for mitibench. The program chooses the words; this only unquotes and quotes.

# Splits the line into the caller's `words`, expanding nothing. Of the last word, `quote` is the quote still
# open, and `kept` the number of characters that readline will not replace.
_mitibench_split() {
    local line=${COMP_LINE:0:COMP_POINT} word='' started='' character opened=0 i
    for ((i = 0; i < ${#line}; i++)); do
        character=${line:i:1}
        if [[ ! $quote && $character == [[:space:]] ]]; then
            [[ $started ]] && words+=("$word")
            word='' started='' kept=0
            continue
        fi
        started=yes
        if [[ $character == "\\" && $quote != "'" ]]; then
            i=$((i + 1))
            word+=${line:i:1}
        elif [[ $character == "$quote" ]]; then
            quote=''
        elif [[ ! $quote && $character == [\"\'] ]]; then
            quote=$character opened=${#word}
        else
            word+=$character
            if [[ ! $quote && $COMP_WORDBREAKS == *"$character"* ]]; then
                kept=${#word}
                [[ $character == @ ]] && kept=$((kept - 1))
            fi
        fi
    done
    words+=("$word")
    [[ ! $quote ]] || kept=$opened
}

_mitibench() {
    local words=() answer=() quote='' kept=0 word
    _mitibench_split
    mapfile -t answer < <("${words[0]/#\~\//$HOME/}" internal-complete -- "${words[@]}" 2>/dev/null)
    case ${answer[0]-} in
    files) compopt -o default ;;
    programs) mapfile -t -O 1 answer < <(compgen -c -- "${words[-1]}") ;;
    esac
    COMPREPLY=()
    for word in "${answer[@]:1}"; do
        word=${word%%$'\t'*}
        word=${word:kept}
        if [[ ! $quote ]]; then
            [[ $word ]] && printf -v word %q "$word"
            COMPREPLY+=("${word//\\,/,}")
        elif [[ $word != *[\"\'\$\`\\!]* ]]; then # these could end the quote, or act within it
            COMPREPLY+=("$word")
        fi
    done
}

complete -F _mitibench mitibench
