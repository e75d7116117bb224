#compdef mitibench
# Completion for mitibench. The program chooses the words.

_mitibench() {
    local -a answer offers typed
    local line word program=${(Q)words[1]} result=1
    # Within an open quote, PREFIX is as typed; elsewhere it is quoted with backslashes.
    [[ -n $compstate[quote] ]] && word=$PREFIX || word=${(Q)PREFIX}
    typed=("${(@Q)words[1,CURRENT-1]}" "$word")
    answer=("${(@f)$("${program/#\~\//$HOME/}" internal-complete -- "${typed[@]}" 2>/dev/null)}")
    for line in "${(@)answer[2,-1]}"; do
        word=${line%%$'\t'*}
        line=${line#*$'\t'}
        offers+=("${${word//\\/\\\\}//:/\\:}${line:+:$line}")
    done
    _describe mitibench offers && result=0
    case $answer[1] in
    files)
        compset -P 1 '--[^=]#='
        _files && result=0
        ;;
    programs) _command_names -e && result=0 ;;
    esac
    return result
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _mitibench "$@"
else
    compdef _mitibench mitibench
fi
