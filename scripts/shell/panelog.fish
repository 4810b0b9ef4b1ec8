# Appends each command's exit code and duration to a file that the daemon reads. Of the command itself only a
# signature is written: its length, and its first and last two characters.
if status is-interactive; and set -q TMUX; and set -q TMUX_PANE
    set -g _panelog_file $_panelog_folder/(string split , -- $TMUX)[-2]-(string trim -c % -- $TMUX_PANE)
    set -g _panelog_count 0
    sh -c 'umask 077 && : >>"$1"' sh $_panelog_file 2>/dev/null

    function _panelog_report --on-event fish_postexec
        set -l code $status
        set -l text (string join '' -- (string replace -ra '\s' '' -- $argv[1]))
        if test -z "$text"; or not test -w $_panelog_file
            return
        end
        set -g _panelog_count (math "($_panelog_count + 1) % 1000")
        test $_panelog_count -eq 0; and true >$_panelog_file
        set -l signature (string length -- $text):(string sub -l 2 -- $text)(string sub -s -2 -- $text)
        printf 'v1 %s %s %s\n' $code $CMD_DURATION $signature >>$_panelog_file
    end
end
