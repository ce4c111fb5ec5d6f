#pragma once

namespace ty::runner {

/// The `agent` verb: an account agent on a login host, which answers on standard output and can also run programs.
int serveAsAgent();

} // namespace ty::runner
