#pragma once

#include "app/runner/transfer/TransferContext.h"

namespace ty::runner {

/// Makes sure that the launch's image is on this computer, as its pull policy says.
void obtainImage(const TransferContext& context);

/// The arguments, with the image's ENTRYPOINT and CMD in place of a first word that asks for them.
std::vector<std::string> withImageCommand(const run::Launch& launch, std::vector<std::string> arguments);

/// The registry that an image's name means, as Docker reads it.
std::string registryOf(const std::string& image);
bool isLoopbackRegistry(const std::string& image);

/// A failed pull's complaint in plain words, if it is one of the usual.
std::string pullError(const std::string& complaint, const std::string& credential);

/// Adds up the progress bars that podman and docker draw for an image's layers.
class PullProgress {
public:
    void read(std::string_view line);
    std::int64_t done() const;
    std::int64_t total() const;

private:
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> m_layers;
};

} // namespace ty::runner
