# Completes edenfs and edentool. It is installed under both names.
_edenfs() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices prefix=
    local options='cache= compress up=y up=z scale= scale=auto wheels=arches wheels=stored layout= mips ignore_crc check_first'
    local flags='-o -f -s -d --help --version'
    if [[ $1 == *edentool ]]; then
        flags='-o -l -R --json --columns --flat --force --help --version'
    else
        options+=' allow_other uid= gid='
    fi
    # Bash makes "=" a word of its own, so the option's name is one or two words back.
    if [[ $word == = ]]; then
        before+='=' word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}=
    fi
    if [[ $before == -o ]]; then
        choices=$options
        [[ $word == *,* ]] && prefix=${word%,*},
    elif [[ $before == *= && $word == *,* ]]; then
        choices=$options prefix=${word%,*},
    elif [[ ${before##*,} == wheels= ]]; then
        choices='arches stored'
    elif [[ ${before##*,} == up= ]]; then
        choices='y z'
    elif [[ $word == -* ]]; then
        choices=$flags
    elif [[ $1 == *edentool && $COMP_CWORD == 1 ]]; then
        choices='ls cat extract repack layout verify'
    else
        # With no reply, bash offers file names, which also serves layout=.
        COMPREPLY=()
        return
    fi
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$choices" -- "${word##*,}")
    if [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}
complete -o default -F _edenfs edenfs edentool
