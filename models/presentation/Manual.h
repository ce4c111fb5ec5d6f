#pragma once

#include "models/domain/job/JobStatus.h"

#include <QStringList>

namespace ty {

/// The manual's Markdown pages. A place in it is written as a link is, such as `curves.md#compare`.
class Manual {
public:
    struct Section {
        QString place;
        QString pageTitle;
        QString title;
        QString text;
        bool isForContributors = false;
    };
    struct Entry {
        QString title;
        QString place; ///< Empty for the heading of a part.
    };

    /// `folder` has the pages, of which README.md lists the others.
    explicit Manual(const QString& folder);

    const QList<Entry>& contents() const { return m_contents; }
    /// The sections that have any of these words, the best first.
    QList<Section> search(const QString& words) const;
    /// As GitHub makes it of a heading.
    static QString anchorOf(const QString& heading);
    /// Where it explains why a job waits or has failed. Empty if there is nothing to explain.
    static QString placeFor(ReasonCode code);

private:
    void addSections(const QString& page, const QString& text, bool isForContributors);

    QList<Entry> m_contents;
    QList<Section> m_sections;
};

} // namespace ty
