#pragma once

#include <QString>

#include <cstdio>

// Questions go to standard error, and answers come from standard input.
namespace ty::cli {

bool isInteractive();
/// Whether the last question met the end of the input.
bool hasInputEnded();
/// One line, without its end.
QString askLine(const QString& question);
/// The same, unseen. Without a terminal it asks nothing, and only reads.
QString askSecret(const QString& question);

/// A line on a terminal that is rewritten, and cleared at the end. Elsewhere it prints nothing.
class StatusLine {
public:
    ~StatusLine() { show({}); }
    void show(const QString& text);

private:
    QString m_shown;
};

} // namespace ty::cli
