#pragma once

class QTextDocument;

namespace ty::ui {

/// Gives a document that Qt has read from Markdown the theme's type and colours, and its headings their anchors.
/// Pictures are fitted into `width`.
void applyMarkdownLook(QTextDocument& document, int width);

} // namespace ty::ui
