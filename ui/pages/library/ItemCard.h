#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/widgets/CardGallery.h"

namespace ty::ui {

/// An item as the library's pages and the wizard show it. Its key is its name.
Card cardOf(const LibraryItem& item, const ServerSession& server);
/// The dashed card that makes a new one. Its key is empty.
Card newItemCard(LibraryKind kind);
QString iconNameOf(LibraryKind kind);

/// Notes on the card whether this part of a job starts now, waits or can never fit. False for the last.
bool showFit(Card& card, const JobSpec& part, const ServerSession& server);

} // namespace ty::ui
