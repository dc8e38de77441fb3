# Completes edenfs and edentool. It is installed under both names.
_edenfs() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices prefix=
    local options='cache= compress up=y up=z scale= mips ignore_crc'
    local flags='-o -f -s -d --help --version'
    if [[ $1 == *edentool ]]; then
        flags='-o -l -R --json --force --help --version'
    else
        options+=' allow_other uid= gid='
    fi
    if [[ $before == -o ]]; then
        choices=$options
        [[ $word == *,* ]] && prefix=${word%,*},
    elif [[ $word == -* ]]; then
        choices=$flags
    elif [[ $1 == *edentool && $COMP_CWORD == 1 ]]; then
        choices='ls cat extract verify'
    else
        COMPREPLY=()
        return
    fi
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$choices" -- "${word##*,}")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}
complete -o default -F _edenfs edenfs edentool
