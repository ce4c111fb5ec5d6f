function __trainctl_words
    trainctl --complete (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null
end

# Files are offered only where nothing else is.
complete -c trainctl -f -n '__trainctl_words | string length -q' -a '(__trainctl_words)'
