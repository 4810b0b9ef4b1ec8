# Reports each command to panelog's daemon as it starts and ends. docs/shells.md has the format.
if status is-interactive; and set -q TMUX; and set -q TMUX_PANE
    set -g _panelog_file $_panelog_folder/(string split , -- $TMUX)[-2]-(string trim -c % -- $TMUX_PANE)
    # The bytes that wait for the daemon.
    set -g _panelog_waiting 0
    sh -c 'umask 077 && : >>"$1"' sh $_panelog_file 2>/dev/null
    # fish cannot tell the time, but from 3.6 it can say how old a file is.
    string match -qrv '^3\.[0-5]\.' -- $version; and set -g _panelog_has_clock

    # A command substitution costs more than all the rest, so an end has none: its size is counted with its start.
    function _panelog_write --argument-names format
        if not test -w $_panelog_file; or test -e $_panelog_file.hidden
            return
        end
        if not string match -q 'end *' -- $format
            test -s $_panelog_file; or set _panelog_waiting 0
            set _panelog_waiting (math $_panelog_waiting + 30 + (string length -- "$argv"))
            if test $_panelog_waiting -gt 262144
                true >$_panelog_file
                set _panelog_waiting 0
            end
        end
        printf "v2 $format\n" $argv[2..-1] >>$_panelog_file
    end

    function _panelog_start --on-event fish_preexec
        set -l code $status
        set -l time -
        set -g _panelog_running
        if set -q _panelog_has_clock
            set time (math (builtin path mtime -R /; echo +; builtin path mtime /))
        end
        _panelog_write 'start %s %s %s text\x00%s\x00%.16000s\x00' $fish_pid $time $code $PWD "$argv[1]"
    end

    function _panelog_report --on-event fish_postexec
        _panelog_write 'end %s - %s %s\x00\x00' $fish_pid $status $CMD_DURATION
        set -e _panelog_running
        set -g _panelog_has_ended
    end

    function _panelog_prompt --on-event fish_prompt
        set -e _panelog_has_ended; or _panelog_write 'prompt %s' $fish_pid
    end

    # The prompt under a line that is cancelled or refused comes with no fish_prompt event. `read` can be cancelled too.
    function _panelog_drop --on-event fish_cancel --on-event fish_posterror
        set -q _panelog_running; or _panelog_write 'prompt %s' $fish_pid
    end
end
