# Completion for mitibench. The program chooses the words.

function __mitibench_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l word (string unescape -- "$typed")
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    type -q -- $program; or return
    set -l answer ($program internal-complete -- $words "$word" 2>/dev/null)
    string join \n -- $answer[2..-1]
    switch "$answer[1]"
        case files
            # What fish offers after a command that it does not know: files.
            complete -C "__mitibench_unknown $typed"
        case programs
            __fish_complete_command
    end
end

complete -c mitibench -f -a '(__mitibench_complete)'
