trainyard_target(ty_runpod LINKS ty_runcluster PRIVATE_LINKS nettle z)
