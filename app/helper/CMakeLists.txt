# Linked dynamically, since accounts may come from LDAP. It has none of the project's libraries.
trainyard_target(trainyard-helper PROGRAM)
target_compile_options(trainyard-helper PRIVATE -fstack-protector-strong)
target_link_options(trainyard-helper PRIVATE -Wl,-z,relro,-z,now)
