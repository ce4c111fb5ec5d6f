#pragma once

#include "models/domain/library/LibraryItem.h"

namespace ty::server {

/// Those of resources/templates. They are not stored, so an upgrade brings their new versions.
const QList<LibraryItem>& builtInTemplates();

} // namespace ty::server
