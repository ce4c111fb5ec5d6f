#pragma once

#include <typeindex>
#include <unordered_map>

namespace ty::server {

/// The server's services, by their types. Only the router has it, and gives each handler what its parameters name.
class ServiceRegistry {
public:
    template <class... Services>
    explicit ServiceRegistry(Services&... services) : m_services{{typeid(Services), &services}...}
    {
    }

    /// Throws if the server has none of this type.
    template <class Service>
    Service& get() const
    {
        return *static_cast<Service*>(m_services.at(typeid(Service)));
    }

private:
    std::unordered_map<std::type_index, void*> m_services;
};

} // namespace ty::server
