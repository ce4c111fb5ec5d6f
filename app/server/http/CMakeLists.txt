trainyard_target(ty_http MOC LINKS ty_domain PRIVATE_LINKS Boost::headers OpenSSL::SSL Threads::Threads)
