#include "ui/pages/wizard/steps/WizardStep.h"

#include "models/client/transfer/Placement.h"
#include "models/document/FieldErrors.h"
#include "models/domain/spec/JobFields.h"
#include "ui/pages/library/ItemCard.h"
#include "ui/pages/library/ItemDialog.h"

namespace ty::ui {
namespace {

QWidget* invalidEditorOf(const FormField* field)
{
    const auto* parts = qobject_cast<const CompoundEditor*>(field->editor());
    QWidget* part = parts ? parts->firstInvalid() : nullptr;
    return part || field->error().isEmpty() ? part : field->editor();
}

} // namespace

FormContext WizardStep::formContext() const
{
    FormContext context = ItemDialog::contextFor(m_draft.server(), [&draft = m_draft] { return draft.spec().project; });
    context.cluster = [this] { return farCluster(); };
    return context;
}

QString WizardStep::farCluster() const
{
    return hasOwnDisk(library(), spec().cluster) ? spec().cluster : QString();
}

QList<Card> WizardStep::cardsOf(LibraryKind kind, const std::function<void(Card&, const LibraryItem&)>& adjust) const
{
    QList<LibraryItem> items =
        kind == LibraryKind::Compute ? m_draft.sizes() : library().usableIn(kind, spec().project);
    std::ranges::stable_partition(items,
                                  [](const LibraryItem& item) { return !item.builtIn || item.name == "custom"; });
    QList<Card> cards;
    for (const LibraryItem& item : std::as_const(items))
        adjust(cards.emplace_back(cardOf(item, m_draft.server())), item);
    return isScoped(kind) || m_draft.server().member().isAdmin() ? cards << newItemCard(kind) : cards;
}

void WizardStep::onPick(CardGallery* gallery, LibraryKind kind, const FormContext::Created& take)
{
    connect(gallery, &CardGallery::picked, this, [=, this](const QString& name) {
        if (name.isEmpty()) {
            formContext().create(this, kind, {}, [gallery, take](const LibraryItem& item) {
                gallery->reset();
                take(item);
                gallery->focusChosen();
            });
        } else if (const LibraryItem* item = library().find(kind, name, spec().project)) {
            take(LibraryItem(*item));
        }
    });
}

FormField* WizardStep::placeErrors(const QString& key, FormField* field, const QString& root)
{
    m_roots.insert(key, root.isEmpty() ? key : root);
    if (const auto placed = std::ranges::find(m_fields, key, &std::pair<QString, FormField*>::first);
        placed == m_fields.end()) {
        // Beside the others of its value, since this order is that of the focus.
        const auto kin = std::ranges::find_if(m_fields.rbegin(), m_fields.rend(),
                                              [&](const auto& other) { return m_roots.value(other.first) == root; });
        m_fields.emplace(kin == m_fields.rend() ? m_fields.end() : kin.base(), key, field);
    } else if (placed->second != field) {
        std::exchange(placed->second, field)->setError({});
    }
    return field;
}

FormField* WizardStep::fieldFor(const QString& key, QWidget* editor, const QString& hint, QWidget* beside)
{
    return placeErrors(key, new FormField(jobField(key).label, editor, hint, beside));
}

QString WizardStep::keyFor(const FieldError& error) const
{
    QString best;
    for (const auto& [key, field] : m_fields) {
        if (key.size() > best.size() && isAtOrBelow(error.field, key))
            best = key;
    }
    return best;
}

int WizardStep::showErrors(const QList<FieldError>& errors, bool all)
{
    QSet<QString> invalid;
    QHash<FormField*, QList<FieldError>> atFields;
    for (const auto& [key, field] : std::as_const(m_fields)) {
        QList<FieldError>& own = atFields[field];
        for (const FieldError& error : errors) {
            if (keyFor(error) == key
                && (all || m_draft.wasEdited(m_roots[key]) || (key == "cluster" && m_draft.spec().isOnCluster())
                    || m_draft.wasEdited(error.field))) {
                own << FieldError{error.field.mid(m_roots[key].size()), error.message};
                invalid << error.field;
            }
        }
    }
    for (auto entry = atFields.begin(); entry != atFields.end(); ++entry) {
        FormField* field = entry.key();
        const QWidget* before = invalidEditorOf(field);
        auto* parts = qobject_cast<CompoundEditor*>(field->editor());
        field->setError(messagesOf(parts ? parts->showErrors(*entry) : *entry));
        if (QWidget* editor = invalidEditorOf(field); editor != before)
            Disclosure::reveal(editor);
    }
    return static_cast<int>(invalid.size());
}

void WizardStep::focusFirstError()
{
    for (const auto& [key, field] : std::as_const(m_fields)) {
        if (QWidget* editor = invalidEditorOf(field)) {
            bringIntoView(editor);
            return;
        }
    }
}

} // namespace ty::ui
