#pragma once

#include "models/document/Document.h"
#include "models/domain/library/LibraryItem.h"

// What the console's forms and trainctl's options offer of an item's flat form, described once for both.
namespace ty {

struct FormEntry {
    enum class Editor { Line, Code, Lines, Host, Context, Folder, FolderOrFile, Secret, KeyFile, Switch, Choice, Item };
    struct Option {
        QString value;
        QString label;
    };

    QString key;
    QString label;
    QString hint; ///< An example, or what it means to leave this empty.
    Editor editor = Editor::Line;
    /// Shown only while the entry `key` has one of these values.
    std::pair<QString, QStringList> when;
    /// Of a choice. The first is what an absent key means. A switch that is on by default has one.
    QList<Option> options;
    LibraryKind items = LibraryKind::Project; ///< Which of the library's items an Item editor offers.
    int width = 3;                            ///< In sixths of the form.
    /// Narrows what an Item editor offers.
    std::function<bool(const LibraryItem&)> accepts;
    DocumentNode seed; ///< What a new item for an Item editor starts with.
    QString help;
    bool isFixed = false;
    bool isForTeams = false; ///< A form on a personal server leaves it out.
    QString cluster;         ///< On whose disk its path is, if that is always the same one.
};

QList<FormEntry> formEntries(LibraryKind kind);
/// The parts of a template's lists.
QList<FormEntry> declaredParameterEntries();
QList<FormEntry> declaredInputEntries();
QList<FormEntry> outputEntries();
QList<FormEntry> modelOfferEntries();

/// Those of a kind's entries that have one of these keys.
QList<FormEntry> formEntries(LibraryKind kind, const QStringList& keys);
/// Where a job's value for this parameter is entered.
FormEntry entryFor(const DeclaredParameter& declared);
/// A variable that a credential fills.
QList<FormEntry> secretVariableEntries();
QList<FormEntry> sensitiveParameterEntries();
/// Those of `deployment` that follow from its type. A role's compute has a key such as `compute.ps`.
QList<FormEntry> deploymentEntries();
QList<FormEntry> checkpointEntries();
/// With a switch for each event.
QList<FormEntry> webhookEntries();
FormEntry frameworkEntry(int width);
/// Those of `slurm`.
QList<FormEntry> slurmEntries();
/// Those of `kubernetes`.
QList<FormEntry> kubernetesEntries();
/// One of a job's data sources.
QList<FormEntry> jobSourceEntries(const QList<DeclaredInput>& inputs);

QList<FormEntry> tokenEntries();

} // namespace ty
