// Reads the sample's packs with nothing but FlatBuffers and the header that flatc generates.
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "schema_generated.h"

using Bytes = std::vector<uint8_t>;

template <typename Pack>
bool IsSound(const Bytes& bytes) {
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return verifier.VerifyBuffer<Pack>(nullptr);
}

// A game takes each pack's type from manifest.json. The file's name starts with it too.
bool HasType(const std::string& path, const std::string& type) {
  return path.compare(path.find_last_of("/\\") + 1, type.size() + 1, type + "-") == 0;
}

bool IsSound(const std::string& path, const Bytes& bytes) {
  if (HasType(path, "Ability")) return IsSound<content::AbilityPack>(bytes);
  if (HasType(path, "Enemy")) return IsSound<content::EnemyPack>(bytes);
  if (HasType(path, "Item")) return IsSound<content::ItemPack>(bytes);
  if (HasType(path, "Level")) return IsSound<content::LevelPack>(bytes);
  if (HasType(path, "Script")) return IsSound<gamebake::ScriptPack>(bytes);
  if (HasType(path, "Settings")) return IsSound<content::SettingsPack>(bytes);
  if (HasType(path, "Sound")) return IsSound<content::SoundPack>(bytes);
  // The folder also has packs of translations, such as de-Item, which schema.fbs does not describe and we never read.
  return true;
}

int main(int count, char** words) {
  if (count < 3) {
    std::cerr << "usage: find-item KEY PACK...\n";
    return 2;
  }
  bool found = false;
  for (int i = 2; i < count; ++i) {
    std::ifstream file(words[i], std::ios::binary);
    const Bytes bytes((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    if (!IsSound(words[i], bytes)) {
      std::cerr << words[i] << " is damaged\n";
      return 2;
    }
    if (!HasType(words[i], "Item")) continue;

    const auto* pack = flatbuffers::GetRoot<content::ItemPack>(bytes.data());
    const auto* entry = pack->entries()->LookupByKey(static_cast<const char*>(words[1]));
    if (entry == nullptr) continue;
    const content::Item& item = *entry->value();
    std::cout << item.name()->str() << ": " << content::EnumNameItemKind(*item.kind()) << ", " << *item.price()
              << " coins\n";
    found = true;
  }
  return found ? 0 : 1;
}
