#pragma once

#include <QString>

class QTextEdit;

namespace ty::ui {

/// The same text, written so that Qt's reader shows it as GitHub does.
QString forQtMarkdown(const QString& markdown);
/// Gives the page that Qt has read from Markdown the theme's type and colours, and its headings their anchors.
void applyMarkdownLook(QTextEdit& view);
int pictureWidthIn(const QTextEdit& view);

} // namespace ty::ui
