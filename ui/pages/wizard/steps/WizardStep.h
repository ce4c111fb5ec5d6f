#pragma once

#include "models/viewmodels/draft/JobDraft.h"
#include "ui/forms/FormField.h"
#include "ui/pages/common/FormContext.h"
#include "ui/widgets/CardGallery.h"

namespace ty::ui {

/// One pane of the wizard. It edits the draft, and shows the draft's errors at its own fields.
class WizardStep : public QWidget {
    Q_OBJECT
public:
    WizardStep(JobDraft& draft, QString title) : m_draft(draft), m_title(std::move(title)) {}

    const QString& title() const { return m_title; }
    /// What has been chosen, in a few words.
    virtual QString choice() const = 0;
    /// Fills the editors from the draft.
    virtual void load() {}
    /// Brings up to date what follows from the draft or the machine, but leaves the editors alone.
    virtual void refresh() {}

    bool owns(const FieldError& error) const { return !keyFor(error).isEmpty(); }
    /// Without `all`, only at the fields that the user has touched. Returns how many fields show one.
    int showErrors(const QList<FieldError>& errors, bool all);
    void focusFirstError();

    // For the step itself, and for its sections.
    JobDraft& draft() const { return m_draft; }
    const JobSpec& spec() const { return m_draft.spec(); }
    const Library& library() const { return m_draft.server().library(); }

    FormContext formContext() const;
    /// The job's cluster, if that has a disk of its own.
    QString farCluster() const;
    /// Sets one member of the draft, as the user's edit of `key`.
    template <class T>
    void store(const QString& key, T JobSpec::* member, const std::type_identity_t<T>& value) const
    {
        m_draft.edit(key, [&](JobSpec& spec) { spec.*member = value; });
    }
    /// The same for what a form holds, whose typing errors are noted.
    template <class T>
    void storeForm(const QString& key, T JobSpec::* member, const DocumentNode& values) const
    {
        store(key, member, m_draft.read(key, values).*member);
    }
    /// The items that the job's project can use, and then the card that makes a new one.
    QList<Card> cardsOf(LibraryKind kind, const std::function<void(Card&, const LibraryItem&)>& adjust) const;
    /// `take` gets the item of the card that is picked, or the new one once it has been made.
    void onPick(CardGallery* gallery, LibraryKind kind, const FormContext::Created& take);

    /// Makes `field` the place for errors at `key` and below it. Of two keys that fit, the longer wins. `root` is the
    /// path of the value that its editor edits, if that is not `key`.
    FormField* placeErrors(const QString& key, FormField* field, const QString& root = {});
    /// A field labelled from the job file's table.
    FormField* fieldFor(const QString& key, QWidget* editor, const QString& hint = {}, QWidget* beside = nullptr);

private:
    QString keyFor(const FieldError& error) const;

    JobDraft& m_draft;
    QString m_title;
    QList<std::pair<QString, FormField*>> m_fields;
    QHash<QString, QString> m_roots;
};

} // namespace ty::ui
